from allauth.account.views import login
from django.contrib.auth.views import LogoutView
from django.urls import include, path

from apps.accounts import member_views, views

urlpatterns = [
    path("login/", login, name="login"),
    path("logout/", LogoutView.as_view(), name="logout"),
    path("setup/<token>/", views.setup, name="setup"),
    path("password/<uidb64>/<token>/", views.ChoosePassword.as_view(), name="choose-password"),
    path("account/", views.account, name="account"),
    path("account/tokens/<int:token_id>/revoke/", views.revoke, name="token-revoke"),
    path("account/", include("allauth.urls")),
    path("join/<token>/", member_views.invitation, name="invitation"),
    path("w/<slug:slug>/people/", member_views.people, name="people"),
    path("w/<slug:slug>/people/<int:membership_id>/", member_views.set_role, name="role"),
    path("w/<slug:slug>/invitations/<int:invitation_id>/", member_views.withdraw, name="withdraw"),
]
