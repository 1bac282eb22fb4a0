"""Fills in and sends a page's form as a browser would."""

from lxml import html


def fields_on(page):
    """What the review form would post, with a list for each name."""
    found = {}
    form = html.fromstring(page.text).get_element_by_id("review")
    empty = form.xpath(".//input[@type='radio'][@checked][@value='']/@name")  # lxml would post "on"
    for name, value in form.form_values():
        typed = "" if name in empty else value.removeprefix("\n").replace("\n", "\r\n")
        found.setdefault(name, []).append(typed)
    return found


def press(client, page, label, **typed):
    """Presses the button whose label starts so, after typing over some of the fields."""
    form = html.fromstring(page.text).get_element_by_id("review")
    (button,) = form.xpath(".//button[starts-with(normalize-space(), $label)]", label=label)
    pressed = {button.get("name"): button.get("value")} if button.get("name") else {}
    path = button.get("formaction") or form.get("action") or page.request["PATH_INFO"]
    return client.post(path, fields_on(page) | typed | pressed)


def review_and_start(client, path, given):
    """Returns the review instead, if that offers nothing to start."""
    page = client.post(path, given)
    for button in html.fromstring(page.text).xpath("//button[@name='start']"):
        return press(client, page, button.text)
    return page


def words_on(page):
    return " ".join(html.fromstring(page.text).text_content().split())
