import type { InstallTarget } from "../agents.ts";
import { antigravity } from "./antigravity.ts";
import { cdHook } from "./cd-hook.ts";
import { claude } from "./claude.ts";
import { claudeDesktop } from "./claude-desktop.ts";
import { cline } from "./cline.ts";
import { codex } from "./codex.ts";
import { AGENTS_MD } from "./common.ts";
import { copilot } from "./copilot.ts";
import { cursor } from "./cursor.ts";
import { gemini } from "./gemini.ts";
import { gitHooks } from "./git-hooks.ts";
import { gitTemplate } from "./git-template.ts";
import { opencode } from "./opencode.ts";
import type { Host, Part, Site } from "./part.ts";
import { windsurf } from "./windsurf.ts";

export const HOSTS: Record<InstallTarget, Host> = {
  claude,
  codex,
  cursor,
  windsurf,
  antigravity,
  gemini,
  copilot,
  opencode,
  cline,
  generic: {
    title: "agents that read AGENTS.md",
    project: () => [AGENTS_MD],
    next: "for tools and hooks too, name yours, as in: agentpack install --agent claude. Any MCP client can start: agentpack mcp",
  },
  "claude-desktop": claudeDesktop,
  "git-hooks": gitHooks,
  "git-template": gitTemplate,
  "shell-hook": cdHook,
};

export function partsOf(site: Site, name: InstallTarget): { parts: Part[]; notes: string[] } {
  const host = HOSTS[name];
  const listed = (site.global ? host.user?.(site) : host.project?.(site)) ?? [];
  return {
    parts: listed.filter((item) => typeof item !== "string"),
    notes: listed.filter((item) => typeof item === "string").map((note) => `${host.title}: ${note}`),
  };
}
