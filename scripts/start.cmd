@echo off
rem Installs what Termbank needs and starts it, by double click too. Arguments go to `termbank serve`.
setlocal
rem Any Python will do to run launch.py, which looks for one that suits. Windows' own "python" only opens its store.
set LAUNCHER=py -3
%LAUNCHER% -c pass >nul 2>&1
if not errorlevel 1 goto launch
set LAUNCHER=python
%LAUNCHER% -c pass >nul 2>&1
if not errorlevel 1 goto launch
set LAUNCHER="%PYTHON%"
if defined PYTHON goto launch
echo Termbank needs Python 3.11 to 3.14. Install it from python.org, then start Termbank again.
goto failed

:launch
%LAUNCHER% "%~dp0launch.py" start %*
if not errorlevel 1 exit /b 0

:failed
rem After a double click, the window would close before the message could be read.
pause
exit /b 1
