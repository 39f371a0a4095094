IMG = 32
train_transform = transforms.Compose([
    transforms.Resize(IMG + 4),
    transforms.RandomCrop(IMG, padding=4, padding_mode='reflect'),
    transforms.RandomApply([transforms.ColorJitter(0.4, 0.4, 0.4, 0.1)], p=0.8),
    # transforms.RandomGrayscale(p=0.2),
    transforms.Normalize((0.5, 0.5, 0.5), (0.5, 0.5, 0.5)),
    transforms.ToTensor(),
])
