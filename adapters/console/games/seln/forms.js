// How Seln Alora's forms differ from what their schemas alone would make.

import { SECRECY } from "./elements.js";
import { linkEditor } from "./link-editor.js";

const linksOf = ({ chain }, { state }) =>
  [...state.chains, ...state.prepared_chains].find(({ id, name }) => [id, name].includes(chain))
    ?.links ?? [];

const chain = () => ({ schemas: { links: { control: linkEditor() } } });
const foe = () => ({ leads: ["name", "defenses", "hits", "attack", "boss"] });
const ofAChain = (more) => () => ({
  leads: ["chain"],
  needs: ["chain"],
  ...more,
  schemas: { chain: { description: "" }, ...more?.schemas },
});

export const forms = {
  create_character: (_command, seat) => ({
    leads: ["name", "ki", ...(seat.runsTable ? ["npc"] : [])],
  }),
  describe: () => ({ leads: ["character", "path", "grace", "lineage", "clan"] }),
  grant_boon: () => ({ leads: ["character", "boon", "bonus", "element", "rounds", "until"] }),
  inflict_condition: () => ({ leads: ["character", "condition", "severity", "rounds", "until"] }),
  inflict_on_foe: () => ({ leads: ["foe", "condition", "severity", "rounds", "until"] }),
  give_item: () => ({ leads: ["character", "name", "count", "bonus", "text"] }),
  learn_art: () => ({ leads: ["character", "name", "element", "cost", "bonus", "text", "free"] }),
  // The server rolls only in a Session.
  wound: (_command, { state }) => ({ needs: state.running ? [] : ["severity"] }),
  restrain: () => ({
    leads: ["who", "element", "entry", "result", "severity", "name", "rounds", "until"],
  }),

  create_foe: foe,
  prepare_foe: foe,
  summon_foe: () => ({ leads: ["foe", "count", "hidden"] }),
  create_chain: chain,
  prepare_chain: chain,
  add_links: ofAChain({ schemas: { links: { control: linkEditor(linksOf) } } }),
  worsen_chain: ofAChain(),
  end_chain: ofAChain(),
  take_link: ofAChain({ leads: ["character", "chain", "link"] }),
  prepare_call: () => ({
    leads: [
      "label",
      "element",
      "difficulty",
      "characters",
      "group",
      "mandatory",
      "secrecy",
      "hint",
    ],
    needs: ["label"],
    schemas: {
      label: { label: "To do what", description: "The call is kept under these words" },
      secrecy: { label: "The table sees", description: "", offer: { from: () => SECRECY } },
    },
  }),
  discard: () => ({ needs: ["kind"], schemas: { kind: { description: "" } } }),

  // Ending the Scene in mid-fight is seldom what is meant.
  end_session(_command, { state }) {
    const what = (state.encounter && "The Encounter") || (state.chains.length > 0 && "The Chain");
    const caution = ({ keep_scene }) => !keep_scene && `${what} will end with the Scene.`;
    return what ? { values: { keep_scene: true }, caution } : {};
  },
};
