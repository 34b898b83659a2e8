"""Finding things on the console as its users do: by role and by name."""

from urllib.parse import urlencode

DESK = {"width": 1280, "height": 800}
PHONE = {"width": 390, "height": 844}
PATIENCE = 30_000  # milliseconds


def address(table, **place):
    return "/#" + urlencode({"campaign": table.id, **place})


def button(scope, name):
    return scope.get_by_role("button", name=name, exact=True)


def link(scope, name):
    return scope.get_by_role("link", name=name, exact=True)


def field(scope, label):
    return scope.get_by_label(label, exact=True)


def dialog(page):
    return page.get_by_role("dialog").last


def card(page, name):
    return page.get_by_role("article", name=name, exact=True)


def ki(page, character, element):
    return card(page, character).get_by_role("group", name=element, exact=True)


def dice(scope, name):
    return scope.get_by_role("img", name=name, exact=True)


def log(page):
    return page.get_by_role("list", name="Log").get_by_role("listitem")


def opened(page):
    return page.get_by_role("region", name="Opened entry")


def scrolls_sideways(page):
    return page.evaluate("document.documentElement.scrollWidth > innerWidth")
