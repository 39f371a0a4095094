/** A training script, with the files around it. */
export interface Code {
  /** The project's files by their paths, with `/`. With `directory`, these take the place of the disk's. */
  files: Record<string, Blob | string>;
  /** The path of the .py or .ipynb file to run. */
  entry: string;
  /** The script's command line, without its own name. */
  args?: string[];
  /** Paths that the script uses, each with the folder in the dataset that it stands for ("" is the whole). */
  paths?: Record<string, string>;
  /** How many CUDA GPUs the script sees. The default is one. */
  gpus?: number;
  /** Seconds that the script may run without reading anything new. The default is 30. */
  timeout?: number;
  /** Whether the script is run again with the edits that are offered, to check them. The default is true. */
  checkFixes?: boolean;
  /** Under Node, the project's folder on disk. Relative paths then start from the current directory. */
  directory?: string;
  /** Under Node, folders of installed packages, besides a virtual environment in the project. */
  sitePackages?: string[];
}
