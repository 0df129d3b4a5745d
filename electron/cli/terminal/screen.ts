/** Node goes by NO_COLOR and TERM. */
export const hasColour = (stream: NodeJS.WriteStream): boolean => (stream.isTTY ? stream.hasColors() : false);

/** Null in a pipe, where no line is too long. */
export const columnsOf = (stream: NodeJS.WriteStream): number | null => (stream.isTTY ? stream.columns || 80 : null);
