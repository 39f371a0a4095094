import argparse
import os


def parse_args():
    parser = argparse.ArgumentParser(description="Fine-tune on captioned icons.")
    parser.add_argument("--pretrained", default="base-model")
    parser.add_argument("--dataset_name")
    parser.add_argument("--train_data_dir")
    parser.add_argument("--image_column", default="image")
    parser.add_argument("--caption_column", default="text")
    parser.add_argument("--output_dir", default="icons-finetuned")
    parser.add_argument("--resolution", type=int, default=512)
    parser.add_argument("--train_batch_size", type=int, default=16)
    parser.add_argument("--max_train_samples", type=int)
    parser.add_argument("--num_train_epochs", type=int, default=2)
    parser.add_argument("--gradient_accumulation_steps", type=int, default=2)
    parser.add_argument("--mixed_precision", choices=["no", "fp16", "bf16"])
    parser.add_argument("--seed", type=int)
    parser.add_argument("--local_rank", type=int, default=-1)
    args = parser.parse_args()
    args.local_rank = int(os.environ.get("LOCAL_RANK", args.local_rank))
    if args.dataset_name is None and args.train_data_dir is None:
        raise ValueError("Give a dataset name or a folder.")
    return args
