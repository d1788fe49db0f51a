// Where each grammar comes from. The build embeds these files; none is read until its language is needed.
// @vscode/tree-sitter-wasm has the newer builds. tree-sitter-wasms fills its gaps, except Scala, where it is too old.
import bashWasm from "@vscode/tree-sitter-wasm/wasm/tree-sitter-bash.wasm" with { type: "file" };
import csharpWasm from "@vscode/tree-sitter-wasm/wasm/tree-sitter-c-sharp.wasm" with { type: "file" };
import cppWasm from "@vscode/tree-sitter-wasm/wasm/tree-sitter-cpp.wasm" with { type: "file" };
import goWasm from "@vscode/tree-sitter-wasm/wasm/tree-sitter-go.wasm" with { type: "file" };
import javaWasm from "@vscode/tree-sitter-wasm/wasm/tree-sitter-java.wasm" with { type: "file" };
import javascriptWasm from "@vscode/tree-sitter-wasm/wasm/tree-sitter-javascript.wasm" with { type: "file" };
import phpWasm from "@vscode/tree-sitter-wasm/wasm/tree-sitter-php.wasm" with { type: "file" };
import pythonWasm from "@vscode/tree-sitter-wasm/wasm/tree-sitter-python.wasm" with { type: "file" };
import rubyWasm from "@vscode/tree-sitter-wasm/wasm/tree-sitter-ruby.wasm" with { type: "file" };
import rustWasm from "@vscode/tree-sitter-wasm/wasm/tree-sitter-rust.wasm" with { type: "file" };
import tsxWasm from "@vscode/tree-sitter-wasm/wasm/tree-sitter-tsx.wasm" with { type: "file" };
import typescriptWasm from "@vscode/tree-sitter-wasm/wasm/tree-sitter-typescript.wasm" with { type: "file" };
import scalaWasm from "tree-sitter-scala/tree-sitter-scala.wasm" with { type: "file" };
import cWasm from "tree-sitter-wasms/out/tree-sitter-c.wasm" with { type: "file" };
import kotlinWasm from "tree-sitter-wasms/out/tree-sitter-kotlin.wasm" with { type: "file" };
import swiftWasm from "tree-sitter-wasms/out/tree-sitter-swift.wasm" with { type: "file" };
import bash from "./bash.scm" with { type: "text" };
import c from "./c.scm" with { type: "text" };
import cpp from "./cpp.scm" with { type: "text" };
import csharp from "./csharp.scm" with { type: "text" };
import ecmascript from "./ecmascript.scm" with { type: "text" };
import go from "./go.scm" with { type: "text" };
import java from "./java.scm" with { type: "text" };
import javascript from "./javascript.scm" with { type: "text" };
import kotlin from "./kotlin.scm" with { type: "text" };
import php from "./php.scm" with { type: "text" };
import python from "./python.scm" with { type: "text" };
import ruby from "./ruby.scm" with { type: "text" };
import rust from "./rust.scm" with { type: "text" };
import scala from "./scala.scm" with { type: "text" };
import swift from "./swift.scm" with { type: "text" };
import typescript from "./typescript.scm" with { type: "text" };

interface Grammar {
  /** The path of the embedded file. */
  wasm: string;
  /**
   * Joined in this order. Captures other than these are ignored, and those that serve only a predicate begin with `_`.
   * - `@function`, `@method`, `@class`, `@interface`, `@type`, `@enum`, `@module`, `@variable`, `@macro`, `@test`: a
   *   declaration. A function in a class becomes a method, and a variable in a function is dropped.
   * - `@name`, `@name.inner`: its name, or a node that holds it. Of the patterns that capture one name, the first wins.
   * - `@skip`: a declaration that later patterns must not claim.
   * - `@body`, `@value`: where the signature ends, if not at the `body` field: the body, or the function that has it.
   * - `@doc`: a docstring inside the declaration.
   * - `@comment`, `@attribute`, `@prefix`: what joins the declaration below it. A prefix joins its signature.
   * - `@import`, `@import.STYLE`, `@specifier`: an import, its reader in wasm/imports.ts, and its path.
   */
  queries: string[];
}

export const GRAMMARS = {
  bash: { wasm: bashWasm, queries: [bash] },
  c: { wasm: cWasm, queries: [c] },
  cpp: { wasm: cppWasm, queries: [cpp, c] },
  csharp: { wasm: csharpWasm, queries: [csharp] },
  go: { wasm: goWasm, queries: [go] },
  java: { wasm: javaWasm, queries: [java] },
  javascript: { wasm: javascriptWasm, queries: [ecmascript, javascript] },
  kotlin: { wasm: kotlinWasm, queries: [kotlin] },
  php: { wasm: phpWasm, queries: [php] },
  python: { wasm: pythonWasm, queries: [python] },
  ruby: { wasm: rubyWasm, queries: [ruby] },
  rust: { wasm: rustWasm, queries: [rust] },
  scala: { wasm: scalaWasm, queries: [scala] },
  swift: { wasm: swiftWasm, queries: [swift] },
  tsx: { wasm: tsxWasm, queries: [ecmascript, typescript] },
  typescript: { wasm: typescriptWasm, queries: [ecmascript, typescript] },
} satisfies Record<string, Grammar>;

export type GrammarName = keyof typeof GRAMMARS;
