import { job } from "./job.js";

document.querySelector("input").addEventListener("change", async ({ target }) => {
  document.querySelector("output").textContent = await job(target.files).catch((error) => JSON.stringify(error.stack));
});
