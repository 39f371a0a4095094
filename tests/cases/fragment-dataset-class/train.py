class CatsDogs(Dataset):
    """cat.0.png, dog.1.png, ..."""

    EXT = ('.png', '.jpg', '.jpeg')

    def __init__(self, root_dir, size=32):
        super(CatsDogs, self).__init__()
        self.root_dir = root_dir
        self.size = size
        self.names = [n for n in os.listdir(root_dir) if n.lower().endswith(self.EXT)]

    def __len__(self):
        return len(self.names)

    def __getitem__(self, idx):
        if torch.is_tensor(idx):
            idx = idx.tolist()
        name = self.names[idx]
        img = Image.open(os.path.join(self.root_dir, name)).convert('RGB')
        img = np.asarray(img.resize((self.size, self.size), Image.BICUBIC), dtype=np.float32) / 127.5 - 1
        return torch.from_numpy(img.transpose(2, 0, 1)), 1 if name.split('.')[0] == 'dog' else 0
