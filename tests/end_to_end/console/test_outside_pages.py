"""What another front-end's page can use: /client.js, EventSource and the reference."""

from playwright.sync_api import expect

from .pages import address, button, field

PLAYING = """async (link) => {
  const { connect } = await import("/client.js");
  const campaign = connect(link, { onBehalfOf: "Zoë" });
  const { entry: after, hash } = await campaign.get();
  const [heard, stop] = [[], new AbortController()];
  const onEntry = (entry) => heard.push(entry.text) === 2 && stop.abort();
  const following = campaign.follow(onEntry, { after, hash, signal: stop.signal });
  await campaign.send("note One");
  await campaign.send({ type: "note", text: "Two" });
  await following;
  const refused = await campaign.follow(onEntry, { after: 1, hash }).catch(({ code }) => code);
  const { ticket } = await (await campaign.request("/stream-tickets", { method: "POST" })).json();
  const id = new URLSearchParams(new URL(link).hash.slice(1)).get("campaign");
  const source = new EventSource(`/v1/campaigns/${id}/stream?after=${after}&ticket=${ticket}`);
  const { data } = await new Promise((onmessage, onerror) =>
    Object.assign(source, { onmessage, onerror }),
  );
  source.close();
  return [heard, refused, JSON.parse(data).by];
}"""


def test_a_page_plays_and_follows_with_the_client_and_with_an_event_source(visit, url, seln):
    seln.admit("Zoë")
    bot, page = seln.admit("Herald", "bot"), visit(expects=["409"])

    told = page.evaluate(PLAYING, url + address(bot, token=bot.token))

    assert told == [["Note: One", "Note: Two"], "stale", "Zoë"]


UNDOING = """async (link) => {
  const { connect } = await import("/client.js");
  window.campaign = connect(link);
  await campaign.send("note Mine");
  const { fetch } = window;
  window.fetch = () => Promise.reject(new TypeError("offline"));
  const code = await campaign.send("undo").catch(({ code }) => code);
  campaign.outbox.close();
  window.fetch = fetch;
  return code;
}"""


def test_a_command_that_arrives_late_does_not_land_on_anothers_entry(visit, url, seln):
    page = visit(expects=["409"])
    assert page.evaluate(UNDOING, url + address(seln, token=seln.token)) == "unanswered"
    others = seln.say("note Theirs")["number"]

    [kept] = page.evaluate("campaign.outbox.settle().then(() => campaign.outbox.list)")

    assert (kept["refusal"]["code"], seln.last) == ("stale", others)


def test_the_reference_needs_no_other_host(visit, url):
    page, asked = visit(), []
    page.on("request", listener := lambda request: asked.append(request.url))

    page.goto(f"{url}/docs")

    expect(page.get_by_text("Whose token this is")).to_be_visible()
    page.remove_listener("request", listener)
    assert [each for each in asked if not each.startswith((url, "data:"))] == []


def test_a_storyteller_admits_a_trusted_bot_and_gets_a_code_for_it(visit, seln):
    page = visit(seln, view="party")
    field(page, "Name").fill("Herald")
    field(page, "Role").select_option("trusted_bot")
    button(page, "Invite").click()
    expect(page.get_by_role("dialog")).to_be_visible()
    page.keyboard.press("Escape")

    button(page, "Chat code for Storyteller").click()

    code = page.get_by_role("dialog").get_by_role("textbox").input_value()
    bot = seln.admit("Other", "bot", trusted=True)
    assert bot.call("claim_seat", {"code": code, "external_id": "chat:1"})["role"] == "storyteller"
