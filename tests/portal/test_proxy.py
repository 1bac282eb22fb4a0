"""The manual's nginx.conf, in a real nginx."""

import asyncio
import contextlib
import re
import socket
import ssl
import subprocess

import aiohttp
import pytest

from rig.processes import Site
from rig.servers import eventually, free_port
from tests import needs

pytestmark = pytest.mark.full


@contextlib.contextmanager
def proxy(folder, port, site):
    key, certificate = folder / "plenum.key", folder / "plenum.crt"
    making = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=plenum -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*making.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)
    own = (needs.ROOT / "docs/nginx.conf").read_text().replace("/etc/ssl", str(folder))
    own = own.replace("listen 443", f"listen 127.0.0.1:{port}").replace(":8000", f":{site.port}")
    scratch = "".join(
        f"{n}_temp_path {folder};" for n in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    whole = (
        f"daemon off; master_process off; pid pid; events {{}} http {{ access_log off; {scratch}\n{own} }}"
    )
    (folder / "nginx.conf").write_text(whole)

    def listens():
        with socket.socket() as probe:
            return not probe.connect_ex(("127.0.0.1", port))

    with subprocess.Popen([needs.nginx(), "-e", "stderr", "-p", folder, "-c", "nginx.conf"]) as process:
        try:
            eventually(listens, 20)
            yield ssl.create_default_context(cafile=certificate)
        finally:
            process.kill()


def test_people_sign_in_and_watch_a_run_behind_https(tmp_path, standin):
    url, password = f"https://127.0.0.1:{(port := free_port())}", "a long enough password"

    async def visit(site, trusted):
        jar, connector = aiohttp.CookieJar(unsafe=True), aiohttp.TCPConnector(ssl=trusted)
        async with aiohttp.ClientSession(connector=connector, cookie_jar=jar, headers={"Origin": url}) as web:

            async def submit(address, **fields):
                token = re.search('csrfmiddlewaretoken" value="(.*?)"', await (await web.get(address)).text())
                return await web.post(address, data={"csrfmiddlewaretoken": token[1], **fields})

            async def api(path, body=None):
                csrf = {"X-CSRFToken": jar.filter_cookies(home.url)["csrftoken"].value}
                how = {"json": body, "headers": csrf}
                return await (
                    await web.request("POST" if body else "GET", f"{url}/api/v1/{path}", **how)
                ).json()

            link = eventually(lambda: re.search(rf"{url}/setup/\S+", site.log.read_text()))[0]
            await submit(link, username="ada", password1=password, password2=password, workspace="Office")
            jar.clear()
            home = await submit(f"{url}/login/", login="ada", password=password)
            assert home.url.path == "/w/office/"
            assert "max-age" in home.headers["Strict-Transport-Security"]
            assert all(cookie["secure"] for cookie in jar if cookie.key != "messages")

            bill = (await api("bills/", {"text": "Buses shall be free."}))["id"]
            while (await api(f"bills/{bill}/"))["status"] == "reading":  # noqa: ASYNC110
                await asyncio.sleep(0.5)
            run = await api("runs/", {"bill": bill, "procedure": "quick", "model": "openai:test"})
            async with web.ws_connect(path := f"{url}/ws/runs/{run['id']}/") as live:
                assert (await live.receive_json())["seq"] == 1
            with pytest.raises(aiohttp.WSServerHandshakeError):
                await web.ws_connect(path, origin="https://elsewhere.example")

            assert (await web.get(f"{site.url}/login/", allow_redirects=False)).status == 301
            assert (await web.get(f"{site.url}/healthz", allow_redirects=False)).status == 200

    with Site(tmp_path / "home", PLENUM_URL=url) as site, proxy(tmp_path, port, site) as trusted:
        asyncio.run(asyncio.wait_for(visit(site, trusted), 180))
