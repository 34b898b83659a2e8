// How the forms of the commands that every game has differ from what their schemas would make.

import { documentFile } from "../../commands/document-file.js";
import { byName } from "../../core/words.js";
import { recipients } from "../../whispers/inbox.js";

export const commonForms = {
  // `to` is not needed of a Storyteller, who may be amending a player's whisper.
  whisper: (_command, seat) =>
    seat.runsTable
      ? { schemas: { to: { description: "", offer: { from: () => byName(recipients(seat)) } } } }
      : { fixed: { to: [] } },
  import_character: () => ({
    title: "Import a character",
    verb: "Import",
    leads: ["document", "name", "player"],
    schemas: { document: { label: "File", control: documentFile } },
  }),
};
