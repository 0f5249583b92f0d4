/** The methods that the server adds to the Language Server Protocol. */

import { NotificationType, RequestType, RequestType0 } from "vscode-languageclient/node";
import type { Range, TextDocumentIdentifier } from "vscode-languageclient/node";

export interface ModuleProgress {
  name: string;
  /** The folder of its C#. */
  uri: string;
  files_total: number;
  files_converted: number;
  members_total: number;
  members_ported: number;
  members_stale: number;
}

export interface Progress {
  modules: ModuleProgress[];
}

export interface EditorState {
  uri: string;
  line: number;
  character: number;
}

export interface Session {
  editors: EditorState[];
  active: string | null;
}

export interface Suggestion {
  rust: string;
  kind: string;
  score: number;
  explanation: string;
  gaps: { line: number; construct: string }[];
  notes: { line: number; text: string }[];
  patterns: string[];
  imports: string[];
  differences: string[];
}

export interface Conflict {
  member: string;
  file: string;
  line: number;
  text: string;
}

export interface Suggestions {
  suggestions: Suggestion[];
  conflicts: Conflict[];
}

export interface Selection {
  textDocument: TextDocumentIdentifier;
  range: Range;
}

export const progressRequest = new RequestType0<Progress, void>("autoclaude/progress");
export const progressChanged = new NotificationType<Progress>("autoclaude/progress");
export const sessionRequest = new RequestType0<Session | null, void>("autoclaude/session");
export const saveSession = new NotificationType<Session>("autoclaude/saveSession");
export const suggestRequest = new RequestType<Selection, Suggestions, void>("autoclaude/suggest");
