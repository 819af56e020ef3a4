const MAX_CHARACTERS = 1600;

/** Why either SMS provider would refuse a message, if it would. */
export function textProblem(to: string, text = ''): string | undefined {
  if (!/^\+[1-9]\d{1,14}$/.test(to)) return 'The number is not in E.164 form';
  if (!text.trim() || [...text].length > MAX_CHARACTERS) return `The text takes 1 to ${MAX_CHARACTERS} characters`;
  return undefined;
}
