// The files that commands read. The check costs next to nothing, so that the time is ours and not the project's.
const PYTEST_LOG = `${"tests/test_a.py::test_one PASSED\n".repeat(2000)}FAILED tests/test_a.py::test_two - assert 1 == 2\n`;
const REQUESTS = 1000;

export const CHAT = "0b7e6c1a-5d2f-4c3b-9a8e-1f2d3c4b5a69";

export const FIXTURES: Record<string, string> = {
  ".bench/.gitignore": "*\n",
  ".agentpack/config.toml": '[checks]\ntest = "git rev-parse HEAD"\n',
  ".agents/skills/bench/SKILL.md":
    "---\nname: bench\ndescription: Use when fixing a failing build or test.\n---\n\nRun the tests first.\n",
  ".agentpack/evals.toml": '[[cases]]\nid = "small"\ntask = "Keep the change small"\nmax_changed_files = 100\n',
  ".bench/issue.json": JSON.stringify({ number: 1, title: "A fault", url: "https://github.com/o/r/issues/1" }),
  ".bench/sample.toon": "@format toon\nitems[2]{id,name}:\n  1,a\n  2,b\n",
  ".bench/test.log": PYTEST_LOG,
};

/** A Claude Code transcript of `CHAT`, in which the agent works in `cwd` from now on. */
export function transcriptIn(cwd: string): string {
  const usage = { input_tokens: 100, cache_read_input_tokens: 20_000, output_tokens: 300 };
  const rows = Array.from({ length: REQUESTS }, (_, at) => ({
    type: "assistant",
    timestamp: new Date(Date.now() + at).toISOString(),
    sessionId: CHAT,
    cwd,
    message: { id: `message-${at}`, content: [{ type: "text", text: "Reading the code. ".repeat(50) }], usage },
  }));
  return rows.map((row) => `${JSON.stringify(row)}\n`).join("");
}
