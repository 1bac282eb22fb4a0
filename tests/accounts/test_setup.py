from apps.accounts.actions import add_member, issue_token, password_path
from apps.accounts.models import ApiToken, Role, User
from apps.accounts.setup import setup_path

FORM = {
    "username": "ada",
    "password1": "a long pass phrase",
    "password2": "a long pass phrase",
    "workspace": "Clerks",
}


def test_the_setup_link_makes_one_admin_and_then_stops_working(transactional_db, client):
    path = setup_path()
    assert client.post(path, FORM).url == "/w/clerks/"
    admin = User.objects.get()
    assert admin.is_superuser
    assert admin.memberships.get().role == Role.OWNER
    assert setup_path() is None
    assert client.post(path, FORM | {"username": "eve"}).status_code == 404


def test_a_guessed_setup_link_makes_nobody(transactional_db, client):
    assert client.post(setup_path()[:-3] + "x/", FORM).status_code == 404
    assert not User.objects.exists()


def test_a_weak_password_is_refused(transactional_db, client):
    page = client.post(setup_path(), FORM | {"password1": "password", "password2": "password"})
    assert "too short" in page.text
    assert not User.objects.exists()


def test_an_added_user_chooses_a_password_by_a_link_that_works_once(office, client):
    path = password_path(office.analyst)
    form = {"new_password1": "a long pass phrase", "new_password2": "a long pass phrase"}
    client.post(client.get(path).url, form)
    assert client.get("/w/office/").status_code == 200
    assert "no longer works" in client.get(path, follow=True).text


def test_a_token_is_stored_only_as_a_hash_and_dies_with_its_user(office, client):
    token = issue_token(office.analyst)
    assert token not in ApiToken.objects.get().digest
    headers = {"Authorization": f"Token {token}"}
    assert client.get("/api/v1/bills/", headers=headers).status_code == 200
    User.objects.update(is_active=False)
    assert client.get("/api/v1/bills/", headers=headers).status_code == 401


def test_adding_a_member_again_keeps_their_role(office):
    office.member(Role.OWNER, "ada")
    assert add_member("ada", "office").memberships.get().role == Role.OWNER
