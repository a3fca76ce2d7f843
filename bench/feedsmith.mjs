// @ts-check
// Parses the files named as arguments with feedsmith, for feedsmith_test.go.
//
// It first prints the number of entries in each file, or -1 for one that
// feedsmith rejects. Then, for each line of input, it parses the other files once
// and prints the microseconds of processor time that this took.
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { parseFeed } from "feedsmith";

/**
 * Feedsmith takes text. Reading every file as UTF-8 spares it the decoding of
 * other charsets, which the Go parsers do.
 * @param {Buffer} document
 * @returns {number}
 */
function countEntries(document) {
  const { feed } = parseFeed(document.toString());
  return ("entries" in feed ? feed.entries : "items" in feed ? feed.items : [])?.length ?? 0;
}

/** @type {Buffer[]} */
const accepted = [];
for (const path of process.argv.slice(2)) {
  const document = readFileSync(path);
  try {
    console.log(countEntries(document));
    accepted.push(document);
  } catch {
    console.log(-1);
  }
}

for await (const _ of createInterface({ input: process.stdin })) {
  const start = process.cpuUsage();
  accepted.forEach(countEntries);
  const { user, system } = process.cpuUsage(start);
  console.log(user + system);
}
