import math
import os

import datasets
import torch
import torch.nn.functional as F
from accelerate import Accelerator
from accelerate.logging import get_logger
from accelerate.utils import ProjectConfiguration, set_seed
from datasets import load_dataset
from torchvision import transforms
from tqdm.auto import tqdm
from transformers import AutoTokenizer

from arguments import parse_args
from denoiser import Denoiser

logger = get_logger(__name__)


def main():
    args = parse_args()
    accelerator = Accelerator(gradient_accumulation_steps=args.gradient_accumulation_steps,
                              mixed_precision=args.mixed_precision,
                              project_config=ProjectConfiguration(project_dir=args.output_dir))
    logger.info(accelerator.state, main_process_only=False)
    if accelerator.is_local_main_process:
        datasets.utils.logging.set_verbosity_warning()
        os.makedirs(args.output_dir, exist_ok=True)
    if args.seed is not None:
        set_seed(args.seed)

    tokenizer = AutoTokenizer.from_pretrained(args.pretrained, subfolder="tokenizer")
    model = Denoiser()
    optimizer = torch.optim.AdamW(model.parameters(), lr=1e-4 * accelerator.num_processes)

    if args.dataset_name:
        dataset = load_dataset(args.dataset_name)
    else:
        dataset = load_dataset("imagefolder", data_files={"train": os.path.join(args.train_data_dir, "**")})
    for column in (args.image_column, args.caption_column):
        if column not in dataset["train"].column_names:
            raise ValueError(f"{column} is not one of {', '.join(dataset['train'].column_names)}")

    augment = transforms.Compose([
        transforms.Resize(args.resolution),
        transforms.RandomCrop(args.resolution),
        transforms.Lambda(lambda picture: picture),
        transforms.ToTensor(),
        transforms.Normalize([0.5], [0.5]),
    ])

    def preprocess(examples):
        examples["pixel_values"] = [augment(picture) for picture in examples[args.image_column]]
        examples["input_ids"] = tokenizer(examples[args.caption_column], max_length=tokenizer.model_max_length,
                                          padding="max_length", truncation=True, return_tensors="pt").input_ids
        return examples

    def collate(examples):
        pixels = torch.stack([e["pixel_values"] for e in examples]).to(memory_format=torch.contiguous_format)
        return {"pixel_values": pixels.float(), "input_ids": torch.stack([e["input_ids"] for e in examples])}

    with accelerator.main_process_first():
        if args.max_train_samples is not None:
            dataset["train"] = dataset["train"].shuffle(seed=args.seed).select(range(args.max_train_samples))
        train_dataset = dataset["train"].with_transform(preprocess)
    train_dataloader = torch.utils.data.DataLoader(train_dataset, collate_fn=collate, batch_size=args.train_batch_size)

    model, optimizer, train_dataloader = accelerator.prepare(model, optimizer, train_dataloader)
    total = args.num_train_epochs * math.ceil(len(train_dataloader) / args.gradient_accumulation_steps)
    bar = tqdm(range(total), disable=not accelerator.is_local_main_process)

    for epoch in range(args.num_train_epochs):
        running = 0.0
        for step, batch in enumerate(train_dataloader):
            with accelerator.accumulate(model):
                clean = batch["pixel_values"]
                noise = torch.randn_like(clean)
                strength = torch.randint(0, 1000, (clean.shape[0],), device=clean.device).view(-1, 1, 1, 1) / 1000
                loss = F.mse_loss(model(clean + strength * noise, batch["input_ids"]).float(), noise.float())
                running += accelerator.gather(loss.repeat(args.train_batch_size)).mean().item()
                accelerator.backward(loss)
                if accelerator.sync_gradients:
                    accelerator.clip_grad_norm_(model.parameters(), 1.0)
                    bar.update(1)
                optimizer.step()
                optimizer.zero_grad()
            bar.set_postfix(loss=loss.detach().item())

    accelerator.wait_for_everyone()
    accelerator.save(accelerator.unwrap_model(model).state_dict(), os.path.join(args.output_dir, "model.pt"))
    accelerator.end_training()


if __name__ == "__main__":
    main()
