"""Which requests the server takes."""

import ipaddress
import secrets
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from fastapi import Request, Response
from fastapi.responses import JSONResponse, RedirectResponse

from koreapas.translation.messages import Language, translate

FORM_BYTES = 1 << 18  # allowed in a request beside its file

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' blob: data:; frame-ancestors 'self'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def refusal(request: Request, status: int, message: str) -> JSONResponse:
    """In Korean, if the address has lang=ko."""
    language = Language.KOREAN if request.query_params.get("lang") == Language.KOREAN else Language.ENGLISH
    return JSONResponse({"error": translate(message, language)}, status)


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False


@dataclass(frozen=True)
class Guard:
    max_upload: int
    token: str | None  # with none, only this machine is served

    async def __call__(self, request: Request, proceed: Callable[[Request], Awaitable[Response]]) -> Response:
        response = self._check_caller(request) or self._check_request(request) or await proceed(request)
        response.headers.update(_HEADERS)
        return response

    def _check_caller(self, request: Request) -> Response | None:
        if self.token is None:
            # Another site could otherwise point its own name at 127.0.0.1 and read the answers.
            if is_loopback(request.url.hostname):
                return None
            return refusal(request, 403, "this server answers only at localhost; start it with --host to share it")
        cookie = f"koreapas_token_{request.url.port}"  # browsers share a host's cookies among its ports
        in_address = request.query_params.get("token", "")
        in_header = request.headers.get("authorization", "").removeprefix("Bearer ")
        offered = (in_address, in_header, request.cookies.get(cookie, ""))
        if not any(secrets.compare_digest(one.encode(), self.token.encode()) for one in offered):
            return refusal(
                request, 401, "open the address that the server printed, or send Authorization: Bearer TOKEN"
            )
        if in_address and request.method == "GET" and request.scope["path"] == "/":
            response = RedirectResponse("./", 303)
            response.set_cookie(cookie, self.token, httponly=True, samesite="lax")
            return response
        return None

    def _check_request(self, request: Request) -> Response | None:
        if "transfer-encoding" in request.headers:
            return refusal(request, 411, "send the request with a Content-Length")
        if int(request.headers.get("content-length", 0)) > self.max_upload + FORM_BYTES:
            return refusal(
                request, 413, f"the file is larger than the limit of {self.max_upload >> 20} MiB; see --max-upload"
            )
        return None
