export type WriterVerbs = Record<never, never>;
