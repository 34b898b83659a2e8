import { h } from "../core/dom.js";
import { button } from "./controls.js";

/** A plain link could not carry the token, so the file is fetched and then handed over. */
export async function save(seat, path, query) {
  const response = await seat.download(path, query);
  const [, name] = response.headers.get("Content-Disposition")?.match(/filename="(.+)"/) ?? [];
  const url = URL.createObjectURL(await response.blob());
  h("a", { href: url, download: name ?? seat.campaign }).click();
  URL.revokeObjectURL(url);
}

export const downloadButton = (seat, text, path) => button(text, () => save(seat, path));
