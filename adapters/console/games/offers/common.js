// How the forms of the commands that every game has differ from what their schemas would make.

import { documentFile } from "../../commands/document-file.js";
import { byName } from "../../core/words.js";
import { recipients } from "../../whispers/inbox.js";

export const commonForms = {
  whisper(_command, seat) {
    const to = { description: "", minItems: 1, offer: { from: () => byName(recipients(seat)) } };
    return seat.runsTable ? { needs: ["to"], schemas: { to } } : { fixed: { to: [] } };
  },
  import_character: () => ({
    title: "Import a character",
    verb: "Import",
    leads: ["document", "name", "player"],
    schemas: { document: { label: "File", control: documentFile } },
  }),
};
