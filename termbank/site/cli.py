"""The `termbank` command: Django's commands, on a home that is ready, with failures as messages."""

import gc
import logging
import os
import sys

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line
from django.db import Error as DatabaseError
from django.utils.module_loading import import_string

from mcgnn.core.errors import UserError
from mcgnn.core.streams import write_utf8
from termbank.site.schema import back_up_if_outdated, prepare_database

_NEED_NO_TABLES = {"help", "check", "compilemessages", "makemessages", "makemigrations", "showmigrations"}
_LEAVE_INTERRUPTED_WORK = {"serve", "worker", "beat", "restore", "spectacular", "reset_password"}


def main() -> None:
    # Not setdefault: the variable may be left over from another Django project.
    os.environ["DJANGO_SETTINGS_MODULE"] = "termbank.site.settings"
    write_utf8()
    arguments = sys.argv[1:] or ["help"]
    gc.set_threshold(50_000)  # imports and exports make millions of short-lived objects and hardly a cycle
    logging.raiseExceptions = False  # a full disk is reported once, not by a traceback for each line of the log
    try:
        django.setup()
        if arguments[0] not in _NEED_NO_TABLES and not {"-h", "--help", "--version"} & set(arguments):
            if arguments[0] == "migrate":
                back_up_if_outdated()
            elif arguments[0] != "doctor":  # which reports on a database that is away, and goes on
                prepare_database()
                if arguments[0] not in _LEAVE_INTERRUPTED_WORK:
                    import_string("termbank.jobs.follow_ups.catch_up")()  # which can be imported only after the setup
        execute_from_command_line(["termbank", *arguments])
    except KeyboardInterrupt:
        sys.exit(130)
    except (UserError, OSError, ImproperlyConfigured) as error:
        sys.exit(f"termbank: {error}")
    except DatabaseError as error:
        sys.exit(f"termbank: the database reports: {error}")
    except Exception as error:
        logging.getLogger(__name__).exception("termbank %s failed", arguments[0])
        sys.exit(f"termbank: unexpected {type(error).__name__}: {error}. Details are in termbank.log in the home.")
