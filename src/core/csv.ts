/** A user's text as one CSV field. An apostrophe keeps a spreadsheet from running it as a formula. */
export function csvText(text: string): string {
  const inert = /^\s*[=+\-@＝＋－＠]|^[\t\r]/.test(text) ? `'${text}` : text;
  return /[",;\t\r\n]|^\s|\s$/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}
