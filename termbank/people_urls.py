from django.urls import path

from termbank.views import accounts, operations, people

urlpatterns = [
    path("account/", accounts.ChangePassword.as_view(), name="account"),
    path("join/<str:token>/", accounts.join, name="join"),
    path("reset/<str:uidb64>/<str:token>/", accounts.ResetPassword.as_view(), name="password-reset"),
    path("corpora/<int:corpus_id>/people/", people.members, name="members"),
    path("corpora/<int:corpus_id>/people/role/", people.set_role, name="member-role"),
    path("corpora/<int:corpus_id>/invitations/<int:invitation_id>/", people.withdraw, name="invitation-withdraw"),
    path("people/", people.everyone, name="people"),
    path("people/<int:user_id>/", people.change_person, name="person"),
    path("audit/", people.audit_log, name="audit"),
    path("backup/", operations.backups, name="backup"),
    path("health/", operations.health_report, name="health"),
]
