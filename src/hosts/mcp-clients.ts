// What each host does with an MCP server, by the name that its client gives.
import { RESULT_CHARACTERS } from "./agents.ts";

export interface McpClient {
  agent: string;
  /** The longest result that reaches the model whole, as `deliveredSize` measures it. */
  resultSize: number;
  /** One server process answers several chats. */
  sharesServer: boolean;
  /** One of its hooks runs when a chat is compacted. */
  reportsCompaction?: true;
  /** The `_meta` of a tool that the model should be able to call without first searching for it. */
  keyToolMeta?: Record<string, unknown>;
}

const { claude, codex, gemini, opencode, generic } = RESULT_CHARACTERS;

const CLIENTS: [name: RegExp, client: McpClient][] = [
  [
    /^claude-code/i,
    {
      agent: "claude",
      resultSize: claude,
      sharesServer: false,
      reportsCompaction: true,
      keyToolMeta: { "anthropic/alwaysLoad": true },
    },
  ],
  [/^codex/i, { agent: "codex", resultSize: codex, sharesServer: true, reportsCompaction: true }],
  [/^gemini/i, { agent: "gemini", resultSize: gemini, sharesServer: false }],
  [/^opencode/i, { agent: "opencode", resultSize: opencode, sharesServer: true }],
  [/^copilot-cli/i, { agent: "copilot", resultSize: generic, sharesServer: false }],
  [/cline/i, { agent: "cline", resultSize: 7_800, sharesServer: true }],
  [/cursor/i, { agent: "cursor", resultSize: generic, sharesServer: true }],
  [/windsurf|devin/i, { agent: "windsurf", resultSize: generic, sharesServer: true }],
  [/antigravity/i, { agent: "antigravity", resultSize: generic, sharesServer: true }],
  [/visual studio|vscode/i, { agent: "copilot", resultSize: generic, sharesServer: true }],
  [/^claude/i, { agent: "claude", resultSize: generic, sharesServer: true }],
];

export function mcpClientOf(name = ""): McpClient {
  const known = CLIENTS.find(([pattern]) => pattern.test(name));
  return known?.[1] ?? { agent: "generic", resultSize: generic, sharesServer: false };
}

/** Hosts count characters, bytes or escaped JSON. This is the largest of the three. */
export function deliveredSize(text: string): number {
  return Buffer.byteLength(JSON.stringify(text));
}
