// Prints each entry of a campaign once, in order, for ever: node follower.mjs LINK [AFTER]
// `follow` runs unchanged in a browser.

const SILENCE = 45_000; // three heartbeats

async function* follow(link, after) {
  const given = new URLSearchParams(new URL(link).hash.slice(1));
  const url = new URL(`v1/campaigns/${given.get("campaign")}/stream?view=table`, link);
  for (;;) {
    const headers = { Authorization: `Bearer ${given.get("token")}`, "Last-Event-ID": after };
    const hangUp = new AbortController();
    const watch = () => setTimeout(() => hangUp.abort(), SILENCE);
    let timer = watch();
    try {
      const reply = await fetch(url, { headers, signal: hangUp.signal });
      if (!reply.ok) throw Object.assign(new Error(await reply.text()), { status: reply.status });
      const reader = reply.body.pipeThrough(new TextDecoderStream()).getReader();
      let rest = "";
      for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
        clearTimeout(timer);
        timer = watch();
        const lines = (rest + chunk.value).split("\n");
        rest = lines.pop(); // not yet a whole line
        for (const line of lines.filter((line) => line.startsWith("data:"))) {
          const entry = JSON.parse(line.slice(5));
          after = entry.number;
          yield entry;
        }
      }
    } catch (error) {
      if (error.status < 500 && error.status !== 429) throw error; // such as a revoked token
    } finally {
      clearTimeout(timer);
      hangUp.abort();
    }
    await new Promise((resume) => setTimeout(resume, 200 + Math.random() * 800));
  }
}

const [link, after = 0] = process.argv.slice(2);
for await (const entry of follow(link, after)) console.log(`#${entry.number} ${entry.text}`);
