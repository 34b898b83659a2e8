import { h } from "../core/dom.js";
import { button, iconButton } from "./controls.js";

/** A plain link could not carry the token, so the file is fetched and then handed over. */
export async function save(seat, path, query, usualName = seat.campaign) {
  const response = await seat.download(path, query);
  const [, name] = response.headers.get("Content-Disposition")?.match(/filename="(.+)"/) ?? [];
  const url = URL.createObjectURL(await response.blob());
  h("a", { href: url, download: name ?? usualName }).click();
  URL.revokeObjectURL(url);
}

export const downloadButton = (seat, text, path) => button(text, () => save(seat, path));

/** Saves a character as a document, which another campaign can import. */
export const exportButton = (seat, { id, name }) =>
  iconButton("download", `Export ${name}`, () =>
    save(seat, `/characters/${encodeURIComponent(id)}/export`, {}, `${id}.json`),
  );
