from django.contrib.auth import views as auth
from django.urls import URLPattern, path

from termbank.views.people import accounts, roles, tokens

pages = [
    path("setup/<str:token>/", accounts.setup, name="setup"),
    path("login/", auth.LoginView.as_view(template_name="people/login.html"), name="login"),
    path("logout/", auth.LogoutView.as_view(), name="logout"),
    path("account/tokens/", tokens.page, name="tokens"),
    path("account/tokens/<int:token_id>/revoke/", tokens.revoke, name="token-revoke"),
    path("account/", accounts.ChangePassword.as_view(), name="account"),
    path("join/<str:token>/", accounts.join, name="join"),
    path("reset/<str:uidb64>/<str:token>/", accounts.ResetPassword.as_view(), name="password-reset"),
    path("corpora/<int:corpus_id>/people/", roles.members, name="members"),
    path("corpora/<int:corpus_id>/people/role/", roles.set_role, name="member-role"),
    path("corpora/<int:corpus_id>/invitations/<int:invitation_id>/", roles.withdraw, name="invitation-withdraw"),
    path("people/", roles.everyone, name="people"),
    path("people/<int:user_id>/", roles.change_person, name="person"),
    path("audit/", roles.audit_log, name="audit"),
]
api: list[URLPattern] = []
