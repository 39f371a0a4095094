const WHOLE_NUMBER = new Intl.NumberFormat("en-US");

export const number = (value: number): string => WHOLE_NUMBER.format(Math.round(value));

export const count = (value: number, one: string, many = `${one}s`): string =>
  `${number(value)} ${value === 1 ? one : many}`;

export const baseName = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export const percent = (share: number): string => `${share * 100}%`;
