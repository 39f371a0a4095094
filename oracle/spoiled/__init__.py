"""Small datasets for five loaders, spoiled at random, and what each real loader does with them."""
