import { audit } from "batchlens";

const SCRIPT = `
from PIL import Image
from torch.utils.data import DataLoader
from torchvision import datasets, transforms

pets = datasets.ImageFolder("data", transforms.ToTensor(), loader=Image.open)
for batch in DataLoader(pets, batch_size=3):
    pass
`;

export async function job(source) {
  const result = await audit(source);
  const usual = result.report.verdict;
  const pipeline = { loader: "pil", transforms: [{ op: "ToTensor" }], dataloader: { batch_size: 3 } };
  const code = { files: { "train.py": SCRIPT }, entry: "train.py", paths: { data: "" } };
  const blamed = async (simulation) => (await result.simulate(simulation)).failure?.files ?? result.report.summary;
  return JSON.stringify({ usual, pipeline: await blamed({ pipeline }), script: await blamed({ code }) });
}
