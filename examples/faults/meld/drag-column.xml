<?xml version="1.0" encoding="UTF-8"?>
<Testcase format="1">
  <Finding id="6c3f1a94" kind="exception" delay-ms="0">
    <Message>AttributeError: 'NoneType' object has no attribute 'lower'</Message>
  </Finding>
  <Step>
    <Window>main</Window>
    <Component>button:Menu</Component>
    <Action>click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>button "Menu"</Value></Property>
      <Property><Name>Twins</Name><Value>3</Value></Property>
    </Attributes>
  </Step>
  <Step>
    <Window>main</Window>
    <Component>button:Preferences</Component>
    <Action>click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>button "Preferences"</Value></Property>
    </Attributes>
  </Step>
  <Step>
    <Window>Preferences</Window>
    <Component>tab:Folder_Comparisons</Component>
    <Action>click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>tab "Folder Comparisons"</Value></Property>
    </Attributes>
  </Step>
  <Step>
    <Window>Preferences</Window>
    <Component>Folder_Comparisons/table/cell</Component>
    <Action>drag</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>cell 1 of 8</Value></Property>
      <Property><Name>Item</Name><Value></Value></Property>
      <Property><Name>ItemIndex</Name><Value>0</Value></Property>
      <Property><Name>DropComponent</Name><Value>Folder_Comparisons/table/cell</Value></Property>
      <Property><Name>DropLabel</Name><Value>cell 7 of 8</Value></Property>
      <Property><Name>DropItem</Name><Value></Value></Property>
      <Property><Name>DropItemIndex</Name><Value>6</Value></Property>
    </Attributes>
  </Step>
</Testcase>
