from django.apps import AppConfig


class AccountsConfig(AppConfig):
    """The accounts app, which listens for sign-ins and new second factors, and words forms' errors."""

    name = "apps.accounts"

    def ready(self) -> None:
        from allauth.mfa.signals import authenticator_added

        from apps.accounts import form_words, revoking, sign_in_log

        form_words.reword()
        sign_in_log.listen()
        authenticator_added.connect(revoking.on_new_second_factor)
