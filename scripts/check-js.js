// Type-checks static/js from its JSDoc. Scripts that biome.json leaves out are read for their types, but not judged.

import { readFileSync } from "node:fs";
import ts from "typescript";

const { includes } = JSON.parse(readFileSync("biome.json", "utf8")).files;
const exclude = includes.filter((path) => path.startsWith("!")).map((path) => path.slice(1));
const compilerOptions = {
  allowJs: true,
  checkJs: true,
  strict: true,
  noEmit: true,
  target: "es2023",
  module: "preserve",
  types: [],
};
const { fileNames, options } = ts.parseJsonConfigFileContent(
  { include: ["static/js"], exclude, compilerOptions },
  ts.sys,
  process.cwd(),
);
const program = ts.createProgram(fileNames, options);
const problems = fileNames.flatMap((name) => ts.getPreEmitDiagnostics(program, program.getSourceFile(name)));
const host = { getCurrentDirectory: process.cwd, getCanonicalFileName: String, getNewLine: () => "\n" };
console.log(problems.length ? ts.formatDiagnostics(problems, host) : `Type-checked ${fileNames.length} files.`);
process.exitCode = problems.length ? 1 : 0;
