import assert from "node:assert/strict";
import { test } from "node:test";
import { textOf } from "../admin/table";
import { escapeInvisible, showSentence } from "../admin/text";

test("the admin page shows invisible and bidirectional characters as escapes", () => {
  assert.equal(textOf("Ada\u202e\u200b\u3164\u{e0041}"), "Ada\\u202e\\u200b\\u3164\\U000e0041");
  assert.equal(escapeInvisible("Ève 李 🙂"), "Ève 李 🙂");
});

test("a right-to-left name is isolated in a list and in a sentence", () => {
  assert.equal(textOf([{ name: "דן\u2069" }, { name: "7" }]), "\u2068דן\\u2069\u2069, 7");
  assert.equal(showSentence('Kicked "דן" (2).'), 'Kicked \u2068"דן"\u2069 (2).');
});
