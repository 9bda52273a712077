"""The page for a request that is refused before any view can answer it."""

from django.conf import settings
from django.core.exceptions import DisallowedHost, RequestDataTooBig, TooManyFieldsSent, TooManyFilesSent
from django.http import HttpRequest, HttpResponse
from django.http.multipartparser import MultiPartParserError
from django.shortcuts import render
from django.template.defaultfilters import filesizeformat
from django.utils.translation import gettext as _

from mcgnn.core.errors import UserError


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    return render(request, "400.html", {"reason": reason_for(exception)}, status=400)


def reason_for(error: Exception) -> str:
    match error:
        case UserError():
            return str(error)
        case DisallowedHost():
            return _("Termbank does not answer to this host name. The administrator must set TERMBANK_URL to it.")
        case TooManyFilesSent():
            message = _("At most %(limit)d files can be sent at once, so none was kept. Go back and choose fewer.")
            return message % {"limit": settings.DATA_UPLOAD_MAX_NUMBER_FILES}
        case TooManyFieldsSent():
            message = _("At most %(limit)d values can be sent at once, so nothing changed. Go back and choose fewer.")
            return message % {"limit": settings.DATA_UPLOAD_MAX_NUMBER_FIELDS}
        case RequestDataTooBig():
            message = _("At most %(limit)s of text can be sent at once, so nothing changed. Go back and shorten it.")
            return message % {"limit": filesizeformat(settings.DATA_UPLOAD_MAX_MEMORY_SIZE or 0)}
        case MultiPartParserError():
            return _("The upload arrived damaged. Go back and send it again.")
    return _("The request was not understood.")
