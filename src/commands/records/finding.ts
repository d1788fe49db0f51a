import { recordFinding } from "../../tasks/findings.ts";
import { MAX_RECORD_BYTES } from "../../tasks/journal/decode.ts";
import type { FindingType } from "../../tasks/records.ts";
import type { Handler } from "../operation.ts";
import { openJournal } from "../tasks/open-journal.ts";
import { repoPathOf } from "../user-path.ts";
import { type Acknowledgement, acknowledge, renderAcknowledgement } from "./acknowledge.ts";

interface Input {
  text: string;
  reason?: string;
  file: string[];
  evidence?: string[];
  supersedes?: string;
  thread?: string;
}

export function handlerFor(type: FindingType): Handler<Input, Acknowledgement> {
  return {
    async run(context, input): Promise<Acknowledgement> {
      const { reason, evidence, supersedes } = input;
      const text = input.text === "-" ? await context.readStandardInput({ bytes: MAX_RECORD_BYTES }) : input.text;
      const files = input.file.map((typed) => repoPathOf(context, typed) || ".");
      using journal = openJournal(context, input);
      return acknowledge(recordFinding(journal, type, { text, reason, files, evidence, supersedes }));
    },
    render: renderAcknowledgement,
  };
}
