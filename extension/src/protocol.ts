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
  members_skipped: number;
}

export interface Progress {
  modules: ModuleProgress[];
  stale: unknown[];
  /** Why there are no modules to show. */
  error?: string;
}

export interface EditorState {
  uri: string;
  line: number;
  character: number;
  column?: number;
  visible?: boolean;
}

export interface Session {
  editors: EditorState[];
  active: string | null;
}

export interface Suggestion {
  rust: string;
  kind: "exact" | "translation" | "fuzzy";
  score: number;
  explanation: string;
  gaps: { line: number; csharp: string }[];
  notes: { line: number; text: string }[];
  imports: string[];
  differences: string[];
}

export interface Conflict {
  member: string;
  text: string;
}

export interface Suggestions {
  suggestions: Suggestion[];
  conflicts: Conflict[];
  warnings: string[];
  members: string[];
}

export interface Selection {
  textDocument: TextDocumentIdentifier;
  range: Range;
}

/** By name, or else those in the range, or else the whole file. */
export interface Members {
  uri: string;
  members?: string[];
  range?: Range;
}

export interface Changes {
  member: string;
  before: string;
  after: string;
}

export interface TreeNode {
  id: string;
  kind: string;
  label: string;
  description: string;
  tooltip: string;
  children: "collapsed" | "expanded" | null;
  state: string | null;
  uri: string | null;
  line: number | null;
  member: string | null;
}

export interface Lesson {
  id: string;
  /** Its root folder. */
  uri: string;
  kind: string;
  csharp: string;
  rust: string;
  origin: string;
  author: string;
  scope: string | null;
  personal: boolean;
  score: number;
  success_count: number;
  failure_count: number;
}

export interface LessonDetails extends Lesson {
  examples: { csharp: string; rust: string; member: string; origin: string }[];
  relations: { lesson: string; kind: string; other: string }[];
  history: { kind: string; at: string; text: string }[];
}

export const changed = new NotificationType<{ view: "tree" | "lessons" }>("autoclaude/changed");
export const changesRequest = new RequestType<Members, Changes, void>("autoclaude/changes");
export const lessonRequest = new RequestType<{ id: string; uri: string }, LessonDetails, void>("autoclaude/lesson");
export const lessonsRequest = new RequestType0<{ lessons: Lesson[]; paused: boolean }, void>("autoclaude/lessons");
export const meanwhileRequest = new RequestType0<{ text: string }, void>("autoclaude/meanwhile");
export const treeRequest = new RequestType<{ parent?: string }, TreeNode[], void>("autoclaude/tree");
export const progressRequest = new RequestType0<Progress, void>("autoclaude/progress");
export const progressChanged = new NotificationType<Progress>("autoclaude/progress");
export const sessionRequest = new RequestType0<Session | null, void>("autoclaude/session");
export const saveSession = new NotificationType<Session>("autoclaude/saveSession");
export const suggestRequest = new RequestType<Selection, Suggestions, void>("autoclaude/suggest");
