// Prints each entry of a campaign once, in order, for ever: node follower.mjs LINK [AFTER]

const [link, after = 0] = process.argv.slice(2);

// A browser imports /client.js by its address, which Node cannot. For a server that is not your
// own, save the file as client.mjs, and import that.
const source = await (await fetch(new URL("client.js", link))).text();
const { connect } = await import(`data:text/javascript,${encodeURIComponent(source)}`);

const campaign = connect(link, { tableView: true });
await campaign.follow((entry) => console.log(`#${entry.number} ${entry.text}`), { after });
