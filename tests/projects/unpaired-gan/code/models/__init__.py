def create_model(opt):
    module = __import__('models.%s_model' % opt.model, fromlist=['Model'])
    return module.Model(opt)
