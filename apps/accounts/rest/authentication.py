"""Signs a request to the API in by its token."""

from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from apps.accounts.actions import user_of_token
from apps.accounts.models import User


class TokenAuthentication(BaseAuthentication):
    """Authentication by an API token. Unlike DRF's own, it keeps only a hash of each."""

    def authenticate(self, request: Request) -> tuple[User, None] | None:
        header = request.headers.get("Authorization")
        if not header:
            return None
        user = user_of_token(header)
        if user is None:
            raise AuthenticationFailed("This token is not valid. Send it as “Authorization: Token ...”.")
        return user, None

    def authenticate_header(self, request: Request) -> str:
        return "Token"
