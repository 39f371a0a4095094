export const number = (value: number): string => Math.round(value).toLocaleString("en-US");

export const count = (value: number, one: string, many = `${one}s`): string =>
  `${number(value)} ${value === 1 ? one : many}`;

export const baseName = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export const percent = (share: number): string => `${share * 100}%`;
