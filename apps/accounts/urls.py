from django.contrib.auth import views as auth
from django.urls import path

from apps.accounts import views

choose_password = auth.PasswordResetConfirmView.as_view(
    template_name="accounts/choose_password.html", post_reset_login=True, success_url="/"
)

urlpatterns = [
    path("login/", views.SignIn.as_view(), name="login"),
    path("logout/", auth.LogoutView.as_view(), name="logout"),
    path("setup/<token>/", views.setup, name="setup"),
    path("password/<uidb64>/<token>/", choose_password, name="choose-password"),
]
