import { job } from "./job.js";

console.log(await job(process.argv[2]));
