// Frameworks whose training call is modelled: Transformers' Trainer, Ultralytics, and Lightning's callbacks.
import assert from "node:assert/strict";
import { test } from "node:test";
import { noisePng, petsWithAlpha } from "../support/folders.js";
import { dryRun, finding, gaps, PETS } from "./support.js";

const trainer = (model, options) => `import datasets
from transformers import AutoModel, Trainer, TrainingArguments, ViTConfig, ViTForImageClassification, ViTImageProcessor
processor = ViTImageProcessor(size={"height": 16, "width": 16})
pets = datasets.load_dataset("imagefolder", data_dir="data", split="train").with_transform(
    lambda rows: {**processor(rows["image"], return_tensors="pt"), "labels": rows["label"]})
arguments = TrainingArguments("out", per_device_train_batch_size=2, num_train_epochs=1, ${options})
Trainer(${model}, arguments, train_dataset=pets).train()
`;
const VIT = "ViTForImageClassification(ViTConfig(image_size=16, patch_size=8, num_hidden_layers=1))";

test("the Trainer drops the columns that the model does not take", async () => {
  const { failure } = await dryRun(trainer(VIT, ""));
  assert.deepEqual([failure?.type, failure?.message, failure?.step], ["KeyError", "'image'", 0]);
});

test("an image processor blames the picture that it cannot normalise", async () => {
  const report = await dryRun(trainer(VIT, "remove_unused_columns=False"), { data: petsWithAlpha() });
  assert.deepEqual(report.failure?.files, ["cat/alpha.png"], gaps(report));
});

test("a model from the Hub is unknown", async () => {
  const report = await dryRun(trainer('AutoModel.from_pretrained("google/vit")', "remove_unused_columns=False"));
  assert.equal(report.verdict, "unknown");
  assert.match(gaps(report), /google\/vit, which comes from the Hugging Face Hub/);
});

const YOLO_DATA = {
  "data.yaml": "train: images\nval: images\nnames: [cat]\n",
  "images/a.png": noisePng(1),
  "images/b.png": noisePng(2),
  "labels/a.txt": "0 0.5 0.5 0.2 0.2\n",
  "labels/b.txt": "0 20 20 8 8\n",
};
const yolo = (model) => `from ultralytics import YOLO\nYOLO("${model}").train(data="data/data.yaml", epochs=1)\n`;

test("Ultralytics' training call is judged by the layout's own loader", async () => {
  const report = await dryRun(yolo("yolo11n.pt"), { data: YOLO_DATA });
  assert.deepEqual([report.verdict, finding(report, "bad-label-row").files], ["passes", ["labels/b.txt"]]);
  assert.equal((await dryRun(yolo("yolo11n-seg.pt"), { data: YOLO_DATA })).verdict, "unknown");
});

test("a project's own Lightning callback gets each batch", async () => {
  const { failure } = await dryRun(`${PETS}import lightning
class Model(lightning.LightningModule):
    def training_step(self, batch):
        pass
class Preview(lightning.Callback):
    def on_train_batch_end(self, trainer, module, outputs, batch, batch_idx):
        batch["image"]
lightning.Trainer(callbacks=[Preview()]).fit(Model(), DataLoader(Pets()))
`);
  assert.deepEqual([failure?.type, failure?.line.text], ["TypeError", 'batch["image"]']);
});
