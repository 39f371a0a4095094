import torch, torchvision
import torch.nn as nn
import torch.nn.functional as F
import torchvision.transforms as transforms
import numpy as np

use_cuda = torch.cuda.is_available()
EPOCHS = 100
transform = transforms.Compose([transforms.Grayscale(), transforms.Resize((28, 28)), transforms.ToTensor(),
                                transforms.Normalize((0.1307,), (0.3081,))])
trainset = torchvision.datasets.ImageFolder(root='./data/train/', transform=transform)
trainloader = torch.utils.data.DataLoader(trainset, batch_size=4, shuffle=True)


class Net(nn.Module):
    def __init__(self):
        super(Net, self).__init__()
        self.conv1 = nn.Conv2d(1, 6, 5)
        self.pool = nn.MaxPool2d(2, 2)
        self.conv2 = nn.Conv2d(6, 16, 5)
        self.fc1 = nn.Linear(16 * 4 * 4, 32)
        self.fc2 = nn.Linear(32, 2)

    def forward(self, x):
        x = self.pool(F.relu(self.conv1(x)))
        x = self.pool(F.relu(self.conv2(x)))
        x = x.view(-1, 16 * 4 * 4)
        x = F.dropout(F.relu(self.fc1(x)), training=self.training)
        return self.fc2(x)


net = Net()
if use_cuda:
    net.cuda()
criterion = nn.CrossEntropyLoss()
optimizer = torch.optim.SGD(net.parameters(), lr=0.001, momentum=0.9)

history, lowest, patience = [], np.inf, 0
epoch = 0
while epoch < EPOCHS:
    losses = []
    for i, data in enumerate(trainloader, 0):
        inputs, labels = data
        if use_cuda:
            inputs, labels = inputs.cuda(), labels.cuda()
        optimizer.zero_grad()
        loss = criterion(net(inputs), labels)
        loss.backward()
        optimizer.step()
        losses.append(loss.detach().cpu().numpy())
    history.append(np.mean(losses))
    if np.isnan(history[-1]):
        raise RuntimeError('diverged')
    if history[-1] < lowest:
        lowest, patience = history[-1], 0
    else:
        patience += 1
    print('[%d] loss: %.3f' % (epoch + 1, history[-1]))
    epoch += 1
print('Finished Training')

testset = torchvision.datasets.ImageFolder(root='./data/test/', transform=transform)
testloader = torch.utils.data.DataLoader(testset, batch_size=2, shuffle=False, num_workers=1)
correct = total = 0
with torch.no_grad():
    for images, labels in testloader:
        if use_cuda:
            images, labels = images.cuda(), labels.cuda()
        _, predicted = torch.max(net(images).data, 1)
        total += labels.size(0)
        correct += (predicted == labels).sum().item()
print('Accuracy: %d %%' % (100 * correct / total))
