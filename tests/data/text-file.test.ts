import { expect, it } from "vitest";
import { decodeText } from "../../src/core/text-file.js";

// Libraries that guess an encoding from the letters take the first for Greek, in Windows-1252.
it.each(['{"problem":"Größe?","steps":["5 µm × 2"]}', "3 × 4 = 12", '<meta charset="koi8-r"> ½'])(
  "reads %s however it was saved",
  (text) => {
    const marked = (encoding) => Buffer.from(`\uFEFF${text}`, encoding);
    const saved = [
      Buffer.from(text),
      marked("utf8"),
      marked("utf16le"),
      marked("utf16le").swap16(),
      Buffer.from(text, "latin1"),
    ];
    expect(saved.map(decodeText)).toEqual(saved.map(() => text));
  },
);

it("reads the quotes, dash and euro that Windows-1252 adds to Latin-1", () => {
  expect(decodeText(Uint8Array.of(0x93, 0x80, 0x96, 0x94))).toBe("“€–”");
});
