"""Acting once, and telling the truth, whatever the hand or the network does."""

from playwright.sync_api import expect

from tests.support.tls import behind_tls

from .pages import PHONE, address, button, card, dice, field, ki, link, log

LOST = ["ERR_INTERNET_DISCONNECTED", "ERR_CONNECTION_RESET", "ERR_FAILED"]


def boosts(table):
    return table.sheet("Mei")["elements"]["fire"]["boosts"]


def test_a_double_click_acts_once_even_if_the_answer_beats_the_second_click(visit, seln):
    page = visit(seln)
    button(page, "Boost Mei’s Fire").click()
    expect(dice(ki(page, "Mei", "Fire"), "d8")).to_have_count(2)

    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    button(page, "Boost Tao’s Air").dblclick()

    expect(log(page).first).to_contain_text("Tao's Air is Boosted to d10.")
    assert [e["command"]["character"] for e in seln.entries(type="boost")] == ["mei", "tao"]


def test_a_command_whose_answer_is_lost_is_sent_again_and_recorded_once(visit, seln):
    page = visit(seln, expects=LOST)
    boost = button(page, "Boost Mei’s Fire")

    def lose_the_answer(route):
        route.fetch()
        route.abort("connectionreset")

    page.route("**/commands", lose_the_answer, times=1)
    boost.click()

    expect(page.get_by_role("status")).to_have_text("Mei's Fire is Boosted to d8.")
    assert boosts(seln) == 1


def test_a_lost_connection_is_admitted_and_what_was_missed_is_caught_up(visit, seln):
    page = visit(seln, expects=LOST)
    expect(page.get_by_text("Live", exact=True)).to_be_visible()

    page.context.set_offline(True)
    expect(page.get_by_role("alert")).to_contain_text("The connection is lost")
    seln.do("note", text="Missed")
    page.context.set_offline(False)

    expect(log(page).first).to_contain_text("Missed")
    expect(page.get_by_role("alert")).to_have_count(0)
    seln.do("note", text="Heard")
    expect(log(page).first).to_contain_text("Heard")


def test_a_revoked_member_is_told_so(visit, seln, ana):
    page = visit(ana, expects=["401"])
    expect(page.get_by_text("Live", exact=True)).to_be_visible()

    seln.call("revoke_token", path={"member": "Ana"})

    expect(page.get_by_role("alert")).to_contain_text("revoked")
    link(page, "All campaigns").click()
    button(page, "Test player").click()
    expect(page.get_by_role("heading", name="That link does not work")).to_be_visible()


def test_a_token_is_in_no_url_and_trying_anothers_link_keeps_ones_own_seat(visit, url, seln, ana):
    page, asked = visit(), []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(url + address(seln, token=seln.token))
    expect(card(page, "Mei")).to_be_visible()

    page.goto(url + address(ana, token=ana.token))
    expect(link(page, "My seat")).to_be_visible()
    assert "kil_" not in page.url
    link(page, "All campaigns").click()
    button(page, "Test Storyteller").click()

    expect(link(page, "Party")).to_be_visible()
    assert any("/stream" in one for one in asked)
    assert not [one for one in asked if "kil_" in one]


def unanswered(page):
    return page.get_by_role("region", name="Unanswered commands").get_by_role("listitem")


def test_two_unanswered_commands_outlast_a_reload_and_each_counts_once(visit, seln):
    page = visit(seln, expects=LOST)
    expect(page.get_by_text("Live", exact=True)).to_be_visible()

    def only_the_lock_arrives(route):
        if "lock_ki" in (route.request.post_data or ""):
            route.fetch()
        route.abort("connectionreset")

    page.route("**/v1/**", only_the_lock_arrives)
    button(page, "Lock a Ki of Mei’s Fire").click()
    expect(unanswered(page)).to_have_count(1)
    button(page, "Break Tao’s Air").click()
    expect(unanswered(page)).to_have_count(2)
    page.reload()
    expect(unanswered(page)).to_contain_text(["Lock Ki · Character Mei", "Break · Character Tao"])
    assert (len(seln.entries(type="lock_ki")), len(seln.entries(type="break"))) == (1, 0)

    page.unroute("**/v1/**")
    page.reload()
    expect(log(page).first).to_contain_text("Tao's Air is Broken")
    expect(unanswered(page)).to_have_count(0)
    button(page, "Break Tao’s Air").click()

    expect(ki(page, "Tao", "Air")).to_contain_text("Break ×2")
    assert (len(seln.entries(type="lock_ki")), len(seln.entries(type="break"))) == (1, 2)


def test_a_command_that_never_arrived_waits_to_be_sent_once_others_have_played(visit, seln):
    page = visit(seln, expects=[*LOST, "409"])
    page.route("**/commands", lambda route: route.abort("connectionreset"))
    button(page, "Boost Mei’s Fire").click()
    expect(unanswered(page)).to_contain_text("No answer yet")
    seln.do("note", text="Meanwhile")

    page.reload()
    page.unroute("**/commands")
    expect(unanswered(page)).to_contain_text("Not recorded. Play has moved on since.")
    assert boosts(seln) == 0
    button(page, "Send it now").click()

    expect(unanswered(page)).to_have_count(0)
    assert boosts(seln) == 1


def test_play_goes_through_a_proxy_that_ends_tls(visit, url, tmp_path, seln, ana):
    storyteller, player = visit(), visit(viewport=PHONE)
    with behind_tls(url, tmp_path) as secure:
        storyteller.goto(secure + address(seln, token=seln.token, view="party"))
        button(storyteller, "New link for Ana").click()
        button(storyteller, "Make a new link").click()
        invitation = field(storyteller, "Link").input_value()
        assert invitation.startswith(f"{secure}/#")
        player.goto(invitation)
        expect(player.get_by_text("Live", exact=True)).to_be_visible()

        storyteller.goto(secure + address(seln, view="table"))
        button(storyteller, "Call a Challenge").click()
        button(storyteller, "Call it").click()
        button(player, "Roll").click()

        expect(log(storyteller).first).to_contain_text("Mei challenges Air")
        for page in (storyteller, player):
            page.goto(url)  # before the proxy goes
