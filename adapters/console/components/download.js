import { h } from "../core/dom.js";
import { button } from "./controls.js";

/** A plain link could not carry the token, so the file is fetched and then handed over. */
async function save(seat, path) {
  const response = await seat.download(path);
  const [, name] = response.headers.get("Content-Disposition")?.match(/filename="(.+)"/) ?? [];
  const url = URL.createObjectURL(await response.blob());
  h("a", { href: url, download: name ?? seat.campaign }).click();
  URL.revokeObjectURL(url);
}

export const downloadButton = (seat, text, path) => button(text, () => save(seat, path));
